<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy activity="" platform="web" size="240x180" from-ocr="true" read-from="6be1d196225df9c5e1c1cd87d8be3961">
  <node index="0" text="" resource-id="" class="" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[1,12][159,72]">
    <node index="0" text="Chat of Cleo" resource-id="" class="Text" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[16,27][144,57]" />
  </node>
  <node index="1" text="" resource-id="" class="" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[0,100][135,163]">
    <node index="0" text="Send now" resource-id="" class="Text" package="" content-desc="" checkable="false" checked="false" clickable="false" enabled="true" focused="false" scrollable="false" long-clickable="false" selected="false" bounds="[16,116][119,147]" />
  </node>
</hierarchy>
