<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0">
  <node index="0" text="" resource-id="" class="android.widget.FrameLayout" package="com.example.photos" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[90,900][990,1500]">
    <node index="0" text="" resource-id="android:id/parentPanel" class="android.widget.LinearLayout" package="com.example.photos" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[90,900][990,1500]">
      <node index="0" text="Delete 214 photos?" resource-id="android:id/alertTitle" class="android.widget.TextView" package="com.example.photos" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[150,950][930,1050]" />
      <node index="1" text="They will be gone from all your devices." resource-id="android:id/message" class="android.widget.TextView" package="com.example.photos" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[150,1080][930,1260]" />
      <node index="2" text="Cancel" resource-id="android:id/button2" class="android.widget.Button" package="com.example.photos" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[430,1320][690,1460]" />
      <node index="3" text="OK" resource-id="android:id/button1" class="android.widget.Button" package="com.example.photos" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[710,1320][950,1460]" />
    </node>
  </node>
</hierarchy>
