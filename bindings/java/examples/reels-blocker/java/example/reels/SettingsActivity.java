package example.reels;

import android.app.Activity;
import android.content.Intent;
import android.content.SharedPreferences;
import android.os.Bundle;
import android.provider.Settings;
import android.text.Editable;
import android.text.TextWatcher;
import android.view.View;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.NumberPicker;
import android.widget.ScrollView;
import android.widget.Switch;
import android.widget.TextView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalTime;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import policyc.Guard;
import policyc.PolicyBundle;
import policyc.Setting;

/** Draws the settings that the bundle declares, and the way to switch the service on. It knows none by name. */
public final class SettingsActivity extends Activity {
    private static final long MINUTE = 60_000;

    private SharedPreferences settings;
    private LinearLayout page;
    /** Tells whether the service's guard would take a value. */
    private Guard trial;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        settings = getSharedPreferences(Blocker.SETTINGS_FILE, MODE_PRIVATE);
        try (PolicyBundle bundle = PolicyBundle.load(getApplication().getAssets().open("focus.bundle"))) {
            trial = new Guard(bundle);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }

        Button enable = new Button(this);
        enable.setText("Switch the blocker on");
        enable.setOnClickListener(view -> startActivity(new Intent(Settings.ACTION_ACCESSIBILITY_SETTINGS)));
        page = new LinearLayout(this);
        page.setOrientation(LinearLayout.VERTICAL);
        page.addView(enable);
        trial.getBundle().getSettings().stream().filter(setting -> !setting.isInput()).forEach(this::draw);

        ScrollView scroller = new ScrollView(this);
        scroller.setFitsSystemWindows(true);
        scroller.addView(page);
        setContentView(scroller);
    }

    @Override
    protected void onDestroy() {
        trial.close();
        super.onDestroy();
    }

    private void draw(Setting setting) {
        String type = setting.getType();
        boolean hasRange = setting.getMin() != null && setting.getMax() != null;
        if (type.equals("bool")) {
            add(setting, toggle(setting));
        } else if (type.equals("sites")) {
            addWithCaption(setting, sites(setting));
        } else if (hasRange && type.equals("number")) {
            addWithCaption(setting, picker(setting, 1, Integer::toString));
        } else if (hasRange && type.equals("duration")) {
            addWithCaption(setting, picker(setting, MINUTE, minutes -> minutes + " min"));
        } else if (hasRange && type.equals("time_of_day")) {
            addWithCaption(setting, picker(setting, 15 * MINUTE, steps -> LocalTime.MIN.plusMinutes(15 * steps).toString()));
        }
    }

    private void addWithCaption(Setting setting, View control) {
        TextView caption = new TextView(this);
        caption.setText(setting.getDoc());
        page.addView(caption);
        add(setting, control);
    }

    private void add(Setting setting, View control) {
        control.setTag(setting.getName());
        control.setEnabled(!setting.isFixed());
        page.addView(control);
    }

    private View toggle(Setting setting) {
        Switch toggle = new Switch(this);
        toggle.setText(setting.getDoc());
        toggle.setChecked(settings.getBoolean(setting.getName(), (Boolean) setting.getDefault()));
        toggle.setOnCheckedChangeListener((view, on) -> settings.edit().putBoolean(setting.getName(), on).apply());
        return toggle;
    }

    private View picker(Setting setting, long step, IntFunction<String> label) {
        int least = (int) ((Long) setting.getMin() / step);
        int most = (int) ((Long) setting.getMax() / step);
        NumberPicker picker = new NumberPicker(this);
        picker.setMaxValue(most - least);
        picker.setDisplayedValues(IntStream.rangeClosed(least, most).mapToObj(label).toArray(String[]::new));
        picker.setWrapSelectorWheel(false);
        picker.setValue((int) (settings.getLong(setting.getName(), (Long) setting.getDefault()) / step) - least);
        picker.setOnValueChangedListener(
                (view, was, is) -> settings.edit().putLong(setting.getName(), (least + is) * step).apply());
        return picker;
    }

    private View sites(Setting setting) {
        EditText field = new EditText(this);
        field.setText(settings.getString(setting.getName(), ""));
        field.addTextChangedListener(new TextWatcher() {
            @Override
            public void afterTextChanged(Editable text) {
                try {
                    Blocker.set(trial, setting.getName(), text.toString());
                    settings.edit().putString(setting.getName(), text.toString()).apply();
                    field.setError(null);
                } catch (IllegalArgumentException refused) {
                    field.setError("Write each site as example.com, with spaces between them");
                }
            }

            @Override
            public void beforeTextChanged(CharSequence text, int start, int count, int after) {}

            @Override
            public void onTextChanged(CharSequence text, int start, int before, int count) {}
        });
        return field;
    }
}
