<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0">
  <node index="0" text="" resource-id="" class="android.widget.FrameLayout" package="com.example.bank" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,0][1080,2400]">
    <node index="0" text="Welcome back" resource-id="" class="android.widget.TextView" package="com.example.bank" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[60,380][1020,520]" />
    <node index="1" text="" resource-id="com.example.bank:id/email" class="android.widget.EditText" package="com.example.bank" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[60,700][1020,850]" hint="Email" />
    <node index="2" text="" resource-id="com.example.bank:id/password" class="android.widget.EditText" package="com.example.bank" content-desc="" clickable="true" enabled="true" focused="true" scrollable="false" password="true" bounds="[60,900][1020,1050]" hint="Password" />
    <node index="3" text="Sign in" resource-id="" class="android.widget.Button" package="com.example.bank" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[60,1150][1020,1300]" />
    <node index="4" text="Forgot password?" resource-id="" class="android.widget.Button" package="com.example.bank" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[240,1350][840,1470]" />
    <node index="5" text="Help" resource-id="" class="android.widget.Button" package="com.example.bank" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[390,2160][690,2300]" />
  </node>
</hierarchy>
