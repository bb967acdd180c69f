<annotation>
  <filename>c.png</filename>
  <size><width>200</width><height>100</height></size>
</annotation>
