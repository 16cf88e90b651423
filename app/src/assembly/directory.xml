<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>directory</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>src/dist</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../module-tests/src/outside</directory>
      <outputDirectory>examples/backend</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../server/src/main/proto</directory>
      <outputDirectory>proto</outputDirectory>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>modules</outputDirectory>
      <!-- Without versions, so that a rebuild replaces a module and never leaves two. -->
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <excludes>
        <exclude>org.jcuda:jcuda-natives</exclude>
        <exclude>com.google.guava:listenablefuture</exclude>
        <!-- Never loaded, and every module costs time at each start. -->
        <exclude>com.google.android:annotations</exclude>
        <exclude>com.google.code.findbugs:jsr305</exclude>
        <exclude>io.grpc:grpc-context</exclude>
        <exclude>io.prometheus:prometheus-metrics-exposition-formats</exclude>
        <exclude>org.codehaus.mojo:animal-sniffer-annotations</exclude>
      </excludes>
    </dependencySet>
    <!-- On the module path JCuda cannot read its own jar, and both would use a shared temporary file. -->
    <dependencySet>
      <includes>
        <include>org.jcuda:jcuda-natives</include>
        <include>org.jocl:jocl</include>
      </includes>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>lib/*JCudaDriver*</include>
          <include>lib/libJOCL*</include>
        </includes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
