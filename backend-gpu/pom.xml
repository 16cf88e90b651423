<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>grotto</groupId>
    <artifactId>grotto</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>grotto-backend-gpu</artifactId>
  <description>GPU kernels and the host logic that drives them</description>

  <dependencies>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
  </dependencies>
</project>
