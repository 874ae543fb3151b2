<resources>
  <string name="delete">Futa</string>
  <string name="close">Funga</string>
</resources>
