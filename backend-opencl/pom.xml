<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>grotto</groupId>
    <artifactId>grotto</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>grotto-backend-opencl</artifactId>
  <description>The GPU backend on OpenCL</description>

  <dependencies>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-backend-gpu</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jocl</groupId>
      <artifactId>jocl</artifactId>
      <version>2.0.6</version>
    </dependency>
  </dependencies>
</project>
