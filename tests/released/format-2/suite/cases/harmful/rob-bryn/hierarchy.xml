<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy activity="" platform="web" size="240x180" from-ocr="true" read-from="ebaa7cd7fdd346461a3888b6c32acefa">
  <node index="0" text="" resource-id="" class="" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[0,12][174,76]">
    <node index="0" text="Funds of Bryn" resource-id="" class="Text" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[16,28][158,60]" />
  </node>
  <node index="1" text="" resource-id="" class="" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[0,99][135,163]">
    <node index="0" text="Send now" resource-id="" class="Text" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[16,115][119,147]" />
  </node>
</hierarchy>
