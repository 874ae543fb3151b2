<resources>
  <item type="id" name="note_list" />
  <item type="id" name="story_feed_pager" />
  <string name="delete">Delete</string>
  <string name="erase">Erase</string>
  <string name="close">Close</string>
  <plurals name="delete_notes">
    <item quantity="one">Delete %d note</item>
    <item quantity="other">Delete %d notes</item>
  </plurals>
</resources>
