<hierarchy>
  <node package="com.example.notes" bounds="[28,900][1052,1400]" />
  <node package="com.example.notes" bounds="[500,1000][1000,1600]" />
</hierarchy>
