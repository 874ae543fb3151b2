<resources>
  <string name="delete">Jogar 🗑 fora</string>
</resources>
