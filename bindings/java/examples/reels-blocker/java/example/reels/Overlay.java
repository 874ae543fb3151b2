package example.reels;

import android.accessibilityservice.AccessibilityService;
import android.graphics.Color;
import android.graphics.PixelFormat;
import android.view.Gravity;
import android.view.View;
import android.view.WindowManager;
import android.view.WindowManager.LayoutParams;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;

/** Covers the display with the reason, a way out and a pause. */
final class Overlay implements Blocker.Cover {
    private final WindowManager windows;
    private final LinearLayout layout;
    private final TextView reason;
    private final Button pause;
    private boolean shown;

    Overlay(AccessibilityService service, Runnable onLeave, Runnable onPause) {
        windows = service.getSystemService(WindowManager.class);
        layout = new LinearLayout(service);
        layout.setOrientation(LinearLayout.VERTICAL);
        layout.setGravity(Gravity.CENTER);
        layout.setBackgroundColor(Color.BLACK);
        reason = new TextView(service);
        reason.setTextColor(Color.WHITE);
        reason.setTextSize(24);
        reason.setGravity(Gravity.CENTER);
        layout.addView(reason);
        addButton("Leave", onLeave);
        pause = addButton("Pause for " + Blocker.PAUSE.toMinutes() + " minutes", onPause);
    }

    @Override
    public void show(String text, boolean mayPause) {
        // Setting the same text again would send an event, and so cause another capture.
        if (!text.contentEquals(reason.getText())) {
            reason.setText(text);
        }
        pause.setVisibility(mayPause ? View.VISIBLE : View.GONE);
        if (!shown) {
            // The app below keeps the focus, so it is still the one that is judged, and Back goes to it.
            LayoutParams params = new LayoutParams(
                    LayoutParams.TYPE_ACCESSIBILITY_OVERLAY, LayoutParams.FLAG_NOT_FOCUSABLE, PixelFormat.OPAQUE);
            windows.addView(layout, params);
            shown = true;
        }
    }

    @Override
    public void hide() {
        if (shown) {
            windows.removeView(layout);
            shown = false;
        }
    }

    private Button addButton(String label, Runnable onClick) {
        Button button = new Button(layout.getContext());
        button.setText(label);
        button.setOnClickListener(view -> onClick.run());
        layout.addView(button);
        return button;
    }
}
