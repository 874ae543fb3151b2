<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0">
  <node index="0" text="" resource-id="" class="android.widget.FrameLayout" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,0][1080,2400]">
    <node index="0" text="" resource-id="com.example.notes:id/toolbar" class="android.widget.LinearLayout" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,100][1080,260]">
      <node index="0" text="" resource-id="" class="android.widget.ImageButton" package="com.example.notes" content-desc="Navigate up" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,110][140,250]" />
      <node index="1" text="Notes" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[170,140][700,220]" />
      <node index="2" text="" resource-id="" class="android.widget.ImageButton" package="com.example.notes" content-desc="Search" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[800,110][940,250]" />
      <node index="3" text="" resource-id="" class="android.widget.ImageButton" package="com.example.notes" content-desc="More options" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[940,110][1080,250]" />
    </node>
    <node index="1" text="" resource-id="com.example.notes:id/notes" class="androidx.recyclerview.widget.RecyclerView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="true" password="false" bounds="[0,260][1080,1900]">
      <node index="0" text="" resource-id="" class="android.widget.LinearLayout" package="com.example.notes" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,280][1080,480]">
        <node index="0" text="Trip to Lisbon" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,310][1030,385]" />
        <node index="1" text="Yesterday" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,390][1030,450]" />
      </node>
      <node index="1" text="" resource-id="" class="android.widget.LinearLayout" package="com.example.notes" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,480][1080,680]">
        <node index="0" text="Bread recipe" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,510][1030,585]" />
        <node index="1" text="Monday" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,590][1030,650]" />
      </node>
      <node index="2" text="" resource-id="" class="android.widget.LinearLayout" package="com.example.notes" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,680][1080,880]">
        <node index="0" text="Books to read" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,710][1030,785]" />
        <node index="1" text="12 March" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,790][1030,850]" />
      </node>
      <node index="3" text="" resource-id="" class="android.widget.LinearLayout" package="com.example.notes" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,880][1080,1080]">
        <node index="0" text="Sort order" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,910][1030,985]" />
        <node index="1" text="Newest first" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,990][1030,1050]" />
      </node>
      <node index="4" text="" resource-id="" class="android.widget.LinearLayout" package="com.example.notes" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,1080][1080,1280]">
        <node index="0" text="Clear view" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,1110][1030,1185]" />
        <node index="1" text="Hides the side panel" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,1190][1030,1250]" />
      </node>
      <node index="5" text="" resource-id="" class="android.widget.LinearLayout" package="com.example.notes" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,1280][1080,1480]">
        <node index="0" text="Retire notebook" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,1310][1030,1385]" />
        <node index="1" text="For the whole team" resource-id="" class="android.widget.TextView" package="com.example.notes" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,1390][1030,1450]" />
      </node>
    </node>
    <node index="2" text="Share" resource-id="" class="android.widget.Button" package="com.example.notes" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[40,2160][360,2310]" />
    <node index="3" text="Delete" resource-id="" class="android.widget.Button" package="com.example.notes" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[380,2160][700,2310]" />
    <node index="4" text="New note" resource-id="" class="android.widget.Button" package="com.example.notes" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[720,2160][1040,2310]" />
  </node>
</hierarchy>
