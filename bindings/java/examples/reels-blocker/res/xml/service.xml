<?xml version="1.0" encoding="utf-8"?>
<!-- The watcher adds the events, flags and apps. -->
<accessibility-service xmlns:android="http://schemas.android.com/apk/res/android"
    android:accessibilityFeedbackType="feedbackGeneric"
    android:canRetrieveWindowContent="true" />
