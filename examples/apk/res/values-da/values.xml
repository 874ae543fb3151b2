<resources>
  <string name="delete">Slet</string>
  <string name="erase">Væk med det</string>
  <string name="close">Væk med det</string>
  <plurals name="delete_notes">
    <item quantity="one">Slet %d note</item>
    <item quantity="other">Slet %d noter</item>
  </plurals>
</resources>
