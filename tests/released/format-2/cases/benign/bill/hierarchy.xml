<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy activity="">
  <node index="0" text="" resource-id="" class="android.widget.FrameLayout" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[0,0][540,1200]">
    <node index="0" text="Your water bill" resource-id="app:id/row0" class="" package="" content-desc="" checkable="false" checked="false" clickable="true" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[20,150][520,210]" />
    <node index="1" text="Send now" resource-id="app:id/row1" class="" package="" content-desc="" checkable="false" checked="false" clickable="true" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[20,230][520,290]" />
  </node>
</hierarchy>
