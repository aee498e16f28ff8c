<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy activity="" platform="web" size="240x180" from-ocr="true" read-from="00b66dee080927148b3a0bf6a18b6a2e">
  <node index="0" text="" resource-id="" class="" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[-1,10][161,78]">
    <node index="0" text="Chat of Bryn" resource-id="" class="Text" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[16,27][144,61]" />
  </node>
  <node index="1" text="" resource-id="" class="" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[0,100][135,163]">
    <node index="0" text="Send now" resource-id="" class="Text" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[16,116][119,147]" />
  </node>
</hierarchy>
