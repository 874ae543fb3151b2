<?xml version="1.0" encoding="UTF-8"?>
<AppiumAUT>
  <XCUIElementTypeApplication name="Shop" label="Shop" x="0" y="0" width="390" height="844" bundleId="com.example.shop">
    <XCUIElementTypeWindow x="0" y="0" width="390" height="844">
      <XCUIElementTypeNavigationBar name="Basket" x="0" y="50" width="390" height="44">
        <XCUIElementTypeButton name="Shop" label="Shop" x="0" y="50" width="90" height="44"/>
      </XCUIElementTypeNavigationBar>
      <XCUIElementTypeTable name="items" x="0" y="100" width="390" height="400">
        <XCUIElementTypeCell x="0" y="100" width="390" height="44">
          <XCUIElementTypeStaticText name="Green tea" label="Green tea" x="16" y="111" width="90" height="22"/>
        </XCUIElementTypeCell>
      </XCUIElementTypeTable>
      <XCUIElementTypeTextField name="note" placeholderValue="Note" x="16" y="520" width="358" height="36"/>
      <XCUIElementTypeOther name="Pay later" label="Pay later" x="16" y="600" width="358" height="44"/>
      <XCUIElementTypeButton name="View details" label="View details" x="16" y="680" width="358" height="44"/>
      <XCUIElementTypeButton name="Pay now" label="Pay now" x="16" y="760" width="358" height="44"/>
    </XCUIElementTypeWindow>
  </XCUIElementTypeApplication>
</AppiumAUT>
