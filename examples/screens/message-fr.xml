<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0">
  <node index="0" text="" resource-id="" class="android.widget.FrameLayout" package="com.example.chat" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,0][1080,2400]">
    <node index="0" text="" resource-id="com.example.chat:id/toolbar" class="android.widget.LinearLayout" package="com.example.chat" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,100][1080,260]">
      <node index="0" text="" resource-id="" class="android.widget.ImageButton" package="com.example.chat" content-desc="Navigate up" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[0,110][140,250]" />
      <node index="1" text="Camille" resource-id="" class="android.widget.TextView" package="com.example.chat" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[170,140][700,220]" />
      <node index="2" text="" resource-id="" class="android.widget.ImageButton" package="com.example.chat" content-desc="Appeler" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[800,110][940,250]" />
      <node index="3" text="" resource-id="" class="android.widget.ImageButton" package="com.example.chat" content-desc="Plus d’options" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[940,110][1080,250]" />
    </node>
    <node index="1" text="" resource-id="com.example.chat:id/messages" class="androidx.recyclerview.widget.RecyclerView" package="com.example.chat" content-desc="" clickable="false" enabled="true" focused="false" scrollable="true" password="false" bounds="[0,260][1080,2120]">
      <node index="0" text="On se retrouve à la gare ?" resource-id="" class="android.widget.TextView" package="com.example.chat" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,1500][760,1620]" />
      <node index="1" text="Oui, vers midi." resource-id="" class="android.widget.TextView" package="com.example.chat" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[560,1680][1030,1800]" />
      <node index="2" text="Parfait, à demain." resource-id="" class="android.widget.TextView" package="com.example.chat" content-desc="" clickable="false" enabled="true" focused="false" scrollable="false" password="false" bounds="[50,1860][620,1980]" />
    </node>
    <node index="2" text="" resource-id="" class="android.widget.ImageButton" package="com.example.chat" content-desc="Joindre un fichier" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[10,2160][150,2310]" />
    <node index="3" text="" resource-id="com.example.chat:id/composer" class="android.widget.EditText" package="com.example.chat" content-desc="" clickable="true" enabled="true" focused="true" scrollable="false" password="false" bounds="[160,2160][780,2310]" hint="Message" />
    <node index="4" text="Envoyer" resource-id="" class="android.widget.Button" package="com.example.chat" content-desc="" clickable="true" enabled="true" focused="false" scrollable="false" password="false" bounds="[800,2160][1060,2310]" />
  </node>
</hierarchy>
