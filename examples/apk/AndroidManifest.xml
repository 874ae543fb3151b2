<!-- A made-up app with resources and no code. `.ci/apks.py` shows how `notes.apk` is built from it. -->
<manifest package="com.example.notes">
  <application />
</manifest>
