<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>grotto</groupId>
    <artifactId>grotto</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>grotto-app</artifactId>
  <description>The command line, the daemon and the distribution</description>

  <dependencies>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-prover</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-filecoin</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-backend-cpu</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-backend-cuda</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-backend-opencl</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
