package example.reels;

import android.app.Activity;
import android.content.Intent;
import android.content.SharedPreferences;
import android.os.Bundle;
import android.provider.Settings;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.NumberPicker;
import android.widget.Switch;
import android.widget.TextView;

/** Strict mode, the daily budget, and the way to switch the service on. */
public final class SettingsActivity extends Activity {
    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        SharedPreferences settings = getSharedPreferences(Blocker.SETTINGS_FILE, MODE_PRIVATE);

        Switch strict = new Switch(this);
        strict.setText("Strict mode: no pauses");
        strict.setChecked(settings.getBoolean(Blocker.STRICT, false));
        strict.setOnCheckedChangeListener((view, on) -> settings.edit().putBoolean(Blocker.STRICT, on).apply());

        TextView caption = new TextView(this);
        caption.setText("Minutes of short videos a day");
        NumberPicker budget = new NumberPicker(this);
        budget.setMaxValue(120);
        budget.setValue(settings.getInt(Blocker.BUDGET_MINUTES, 0));
        budget.setOnValueChangedListener((view, was, is) -> settings.edit().putInt(Blocker.BUDGET_MINUTES, is).apply());

        Button enable = new Button(this);
        enable.setText("Switch the blocker on");
        enable.setOnClickListener(view -> startActivity(new Intent(Settings.ACTION_ACCESSIBILITY_SETTINGS)));

        LinearLayout layout = new LinearLayout(this);
        layout.setOrientation(LinearLayout.VERTICAL);
        layout.setFitsSystemWindows(true);
        layout.addView(strict);
        layout.addView(caption);
        layout.addView(budget);
        layout.addView(enable);
        setContentView(layout);
    }
}
