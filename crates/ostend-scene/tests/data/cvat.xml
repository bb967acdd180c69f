<?xml version="1.0" encoding="utf-8"?>
<annotations>
  <version>1.1</version>
  <meta><task><labels><label><name>dog</name></label><label><name>teddy bear</name></label></labels></task></meta>
  <image id="0" name="a.png" width="200" height="100">
    <box label="dog" occluded="0" xtl="10" ytl="20" xbr="50" ybr="60"><attribute name="coat">long</attribute></box>
    <box label="teddy bear" occluded="1" xtl="100" ytl="10" xbr="150.5" ybr="90"/>
  </image>
  <image id="1" name="b.png" width="200" height="100">
    <polygon label="dog" occluded="0" points="0,0;100,0;50,50"><attribute name="coat">short</attribute></polygon>
  </image>
  <image id="2" name="c.png" width="200" height="100"/>
</annotations>
