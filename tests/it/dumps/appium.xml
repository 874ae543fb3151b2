<hierarchy class="hierarchy" width="1080" height="2274">
  <android.widget.FrameLayout package="com.example.shop" bounds="[0,0][1080,2400]" displayed="true">
    <android.widget.EditText text="Search" showing-hint="true" bounds="[0,100][1080,200]" />
    <android.widget.EditText text="typed-in" input-type="18" bounds="[0,200][1080,300]" />
    <android.widget.FrameLayout resource-id="com.example.shop:id/design_bottom_sheet" bounds="[0,1600][1080,2400]">
      <android.widget.Button text="Pay" clickable="true" bounds="[40,2280][1040,2390]" />
    </android.widget.FrameLayout>
    <android.widget.TextView text="Gone" displayed="false" bounds="[0,300][1080,400]" />
  </android.widget.FrameLayout>
</hierarchy>
