package policyc.testing;

import android.content.ContextWrapper;
import android.content.res.Resources;
import android.view.View;
import android.view.ViewGroup;
import android.widget.BaseAdapter;
import android.widget.Button;
import android.widget.EditText;
import android.widget.FrameLayout;
import android.widget.LinearLayout;
import android.widget.ListView;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.RuntimeEnvironment;

/** Another app: it makes Android's own views, under its package name and with ids of its own. */
public final class App extends ContextWrapper {
    private static final int FIRST_ID = 0x7e010000;

    private final String name;
    private final List<String> ids = new ArrayList<>();
    private final Resources resources;

    @SuppressWarnings("deprecation")
    public App(String name) {
        super(RuntimeEnvironment.getApplication());
        this.name = name;
        Resources base = getBaseContext().getResources();
        resources = new Resources(base.getAssets(), base.getDisplayMetrics(), base.getConfiguration()) {
            @Override
            public String getResourceName(int id) {
                return id >= FIRST_ID ? ids.get(id - FIRST_ID) : super.getResourceName(id);
            }

            @Override
            public int getIdentifier(String id, String type, String inPackage) {
                return ids.contains(id) ? FIRST_ID + ids.indexOf(id) : 0;
            }
        };
    }

    @Override
    public String getPackageName() {
        return name;
    }

    @Override
    public Resources getResources() {
        return resources;
    }

    public <V extends View> V id(String id, V view) {
        String whole = id.contains(":") ? id : name + ":id/" + id;
        if (!ids.contains(whole)) {
            ids.add(whole);
        }
        view.setId(FIRST_ID + ids.indexOf(whole));
        return view;
    }

    /** Across its parent. */
    public static <V extends View> V at(int top, int height, V view) {
        FrameLayout.LayoutParams place = new FrameLayout.LayoutParams(ViewGroup.LayoutParams.MATCH_PARENT, height);
        place.topMargin = top;
        view.setLayoutParams(place);
        return view;
    }

    public FrameLayout group(View... children) {
        FrameLayout group = new FrameLayout(this);
        for (View child : children) {
            group.addView(child);
        }
        return group;
    }

    public TextView text(String text, int top) {
        return labelled(new TextView(this), text, top);
    }

    public Button button(String text, int top) {
        return labelled(new Button(this), text, top);
    }

    public EditText field(int inputType, String text, int top) {
        EditText field = new EditText(this);
        field.setInputType(inputType);
        field.setFocusable(false);
        return labelled(field, text, top);
    }

    /** Rows of three texts, so four nodes each. */
    public LinearLayout page(int rows) {
        LinearLayout page = new LinearLayout(this);
        page.setOrientation(LinearLayout.VERTICAL);
        for (int row = 0; row < rows; row++) {
            page.addView(group(text("Story", 0), text("By Ada", 0), text("Today", 0)), 1080, 100);
        }
        return page;
    }

    public ListView list(int itemHeight) {
        ListView list = new ListView(this);
        list.setDivider(null);
        list.setAdapter(new BaseAdapter() {
            @Override
            public int getCount() {
                return 100;
            }

            @Override
            public Object getItem(int position) {
                return position;
            }

            @Override
            public long getItemId(int position) {
                return position;
            }

            @Override
            public View getView(int position, View old, ViewGroup parent) {
                View item = page(5);
                item.setLayoutParams(new ListView.LayoutParams(1080, itemHeight));
                return item;
            }
        });
        return list;
    }

    private static <V extends TextView> V labelled(V view, String text, int top) {
        view.setText(text);
        if (view instanceof Button) {
            view.setAllCaps(false);
        }
        return at(top, 100, view);
    }
}
