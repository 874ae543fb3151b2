<?xml version="1.0" encoding="UTF-8"?>
<AppiumAUT>
  <XCUIElementTypeApplication type="XCUIElementTypeApplication" name="Notes" label="Notes" enabled="true" visible="true" x="0" y="0" width="390" height="844" bundleId="com.example.notes">
    <XCUIElementTypeWindow enabled="true" visible="true" x="0" y="0" width="390" height="844">
      <XCUIElementTypeTable enabled="true" visible="true" x="0" y="100" width="390" height="300">
        <XCUIElementTypeCell enabled="true" visible="true" x="0" y="100" width="390" height="44">
          <XCUIElementTypeStaticText value="Sync" name="Sync" label="Sync" visible="true" x="16" y="111" width="60" height="22"/>
          <XCUIElementTypeSwitch value="1" name="sync_switch" label="Sync" visible="true" x="320" y="106" width="51" height="31"/>
        </XCUIElementTypeCell>
        <XCUIElementTypeStaticText value="Q&amp;A" name="Q&amp;A" label="Q&amp;A" visible="true" x="16" y="160" width="60" height="22"/>
      </XCUIElementTypeTable>
      <XCUIElementTypeTextField value="Title" label="" placeholderValue="Title" visible="true" x="16" y="410" width="358" height="34"/>
      <XCUIElementTypeSecureTextField value="typed-in" name="pin" visible="true" x="16" y="450" width="358" height="34"/>
      <XCUIElementTypeAlert name="Lock this note?" label="Lock this note?" visible="true" x="60" y="300" width="270" height="110">
        <XCUIElementTypeStaticText value="Lock this note?" name="Lock this note?" label="Lock this note?" visible="true" x="76" y="320" width="238" height="22"/>
        <XCUIElementTypeButton name="OK" label="OK" enabled="false" visible="true" x="60" y="366" width="270" height="44"/>
      </XCUIElementTypeAlert>
    </XCUIElementTypeWindow>
    <XCUIElementTypeWindow visible="true" x="0" y="0" width="390" height="844">
      <XCUIElementTypeKeyboard visible="true" x="0" y="553" width="390" height="233">
        <XCUIElementTypeKey name="delete" label="Löschen" visible="true" x="340" y="668" width="48" height="54"/>
        <XCUIElementTypeButton name="Send" label="Senden" visible="true" x="290" y="722" width="98" height="54"/>
      </XCUIElementTypeKeyboard>
    </XCUIElementTypeWindow>
  </XCUIElementTypeApplication>
</AppiumAUT>
