<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="things" tilewidth="16" tileheight="16" tilecount="96" columns="16">
 <image source="../art/sprites.png" width="256" height="96"/>
 <tile id="0" type="gem"/>
 <tile id="4" type="lantern">
  <properties>
   <property name="terrain" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="7" type="lever"/>
 <tile id="9" type="sign"/>
 <tile id="10" type="spring">
  <properties>
   <property name="terrain" type="int" value="16"/>
  </properties>
 </tile>
 <tile id="16" type="beetle"/>
 <tile id="18" type="urchin"/>
 <tile id="20" type="bat"/>
 <tile id="32" type="start">
  <properties>
   <property name="terrain" type="int" value="32"/>
  </properties>
 </tile>
</tileset>
