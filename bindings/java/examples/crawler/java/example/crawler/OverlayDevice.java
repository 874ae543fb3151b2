package example.crawler;

import android.accessibilityservice.AccessibilityService;
import android.accessibilityservice.GestureDescription;
import android.graphics.Color;
import android.graphics.Path;
import android.graphics.PixelFormat;
import android.view.Gravity;
import android.view.View;
import android.view.WindowManager;
import android.view.WindowManager.LayoutParams;
import android.widget.LinearLayout;
import android.widget.TextView;

/** Taps with gestures, and draws the banner and the status card in an overlay that lets touches through. */
final class OverlayDevice implements Crawler.Device {
    private static final long TAP_MILLIS = 50;

    private final AccessibilityService service;
    private final LinearLayout layout;
    private final TextView banner;
    private final TextView card;

    OverlayDevice(AccessibilityService service) {
        this.service = service;
        layout = new LinearLayout(service);
        layout.setOrientation(LinearLayout.VERTICAL);
        banner = addText(0xFFB00020);
        card = addText(0xB0000000);
        show("", "Open " + CrawlerService.APP + " to start");
        LayoutParams params = new LayoutParams(
                LayoutParams.TYPE_ACCESSIBILITY_OVERLAY,
                LayoutParams.FLAG_NOT_FOCUSABLE | LayoutParams.FLAG_NOT_TOUCHABLE,
                PixelFormat.TRANSLUCENT);
        params.height = LayoutParams.WRAP_CONTENT;
        params.gravity = Gravity.TOP;
        service.getSystemService(WindowManager.class).addView(layout, params);
    }

    @Override
    public void tap(int x, int y) {
        Path point = new Path();
        point.moveTo(x, y);
        GestureDescription.StrokeDescription stroke = new GestureDescription.StrokeDescription(point, 0, TAP_MILLIS);
        service.dispatchGesture(new GestureDescription.Builder().addStroke(stroke).build(), null, null);
    }

    @Override
    public void back() {
        service.performGlobalAction(AccessibilityService.GLOBAL_ACTION_BACK);
    }

    @Override
    public void show(String bannerText, String cardText) {
        banner.setVisibility(bannerText.isEmpty() ? View.GONE : View.VISIBLE);
        banner.setText(bannerText);
        card.setText(cardText);
    }

    void remove() {
        service.getSystemService(WindowManager.class).removeView(layout);
    }

    private TextView addText(int background) {
        TextView text = new TextView(service);
        text.setTextColor(Color.WHITE);
        text.setBackgroundColor(background);
        text.setPadding(24, 12, 24, 12);
        layout.addView(text);
        return text;
    }
}
