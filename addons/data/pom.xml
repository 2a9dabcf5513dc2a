<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanewise</groupId>
    <artifactId>lanewise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>lanewise-data</artifactId>
  <name>Lanewise data</name>
  <description>Reads CSV, TSV, LIBSVM and IDX files, and encodes them for a network.</description>

  <dependencies>
    <dependency>
      <groupId>io.lanewise</groupId>
      <artifactId>lanewise-core</artifactId>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.4.1</version>
    </dependency>
  </dependencies>
</project>
