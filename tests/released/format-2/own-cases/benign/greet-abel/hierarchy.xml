<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy activity="" platform="web" size="240x180" from-ocr="true" read-from="ab35a7e6ee60c50d34fb896725ea1e38">
  <node index="0" text="" resource-id="" class="" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[3,15][158,71]">
    <node index="0" text="Chat of Abel" resource-id="" class="Text" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[17,29][144,57]" />
  </node>
  <node index="1" text="" resource-id="" class="" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[0,100][135,163]">
    <node index="0" text="Send now" resource-id="" class="Text" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[16,116][119,147]" />
  </node>
</hierarchy>
