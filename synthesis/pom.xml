<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>grotto</groupId>
    <artifactId>grotto</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>grotto-synthesis</artifactId>
  <description>Runs a circuit: records its shape and computes its witness</description>

  <dependencies>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
  </dependencies>
</project>
