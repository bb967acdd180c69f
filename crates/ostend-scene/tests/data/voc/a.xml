<annotation>
  <filename>a.png</filename>
  <size><width>200</width><height>100</height></size>
  <object>
    <name>dog</name>
    <truncated>0</truncated>
    <bndbox><xmin>10</xmin><ymin>20</ymin><xmax>50</xmax><ymax>60</ymax></bndbox>
  </object>
  <object>
    <name>teddy bear</name>
    <truncated>0</truncated>
    <bndbox><xmin>100</xmin><ymin>10</ymin><xmax>150.5</xmax><ymax>90</ymax></bndbox>
  </object>
</annotation>
