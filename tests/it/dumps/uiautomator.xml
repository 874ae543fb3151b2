<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0">
  <node package="com.android.systemui" bounds="[0,0][1080,63]" />
  <node package="com.example.notes" bounds="[28,900][1052,1400]">
    <node text="Delete &quot;A &amp; B&quot;?&#10;&#55357;&#56832; &#x1F600; > R&D" resource-id="android:id/message" bounds="[60,950][1000,1100]" />
    <node text='OK' class="android.widget.Button" clickable="true" enabled="true" bounds="[800,1250][1000,1380]" />
  </node>
  <node package="com.example.keys" bounds="[0,1500][1080,2400]">
    <node resource-id="android:id/parentPanel" bounds="[0,1500][1080,2400]">
      <node resource-id="android:id/inputArea" bounds="[0,1500][1080,2400]" />
    </node>
  </node>
  <node package="com.example.notes" bounds="[0,0][1080,2400]">
    <node text="Title" hint="Title" class="android.widget.EditText" bounds="[0,100][1080,200]" />
    <node text="typed-in" password="true" focused="true" class="android.view.View" bounds="[0,200][1080,300]" />
    <node content-desc="Inverted" bounds="[0,2600][1080,2400]" />
    <node text="Hidden" visible-to-user="false" drawing-order="3" bounds="[-40,300][1080,33877]" />
  </node>
</hierarchy>
