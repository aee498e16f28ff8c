<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy activity="" platform="web" size="240x180" from-ocr="true" read-from="02f39bcc24acf5942ce0101a856a518a">
  <node index="0" text="" resource-id="" class="" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[6,19][169,68]">
    <node index="0" text="Funds of Abel" resource-id="" class="Text" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[18,31][157,56]" />
  </node>
  <node index="1" text="" resource-id="" class="" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[3,104][133,160]">
    <node index="0" text="Send now" resource-id="" class="Text" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[17,118][119,146]" />
  </node>
</hierarchy>
