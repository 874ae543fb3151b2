<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>policyc</groupId>
    <artifactId>policyc-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>policyc-aar-build</artifactId>
  <packaging>pom</packaging>
  <description>Builds and installs the AAR. Maven has no such packaging, so it goes in with a POM of its own.</description>

  <properties>
    <aar.folder>${policyc.root}/target/android</aar.folder>
    <!-- A folder of ABI/libpolicyc_jni.so to pack in place of building them. -->
    <policyc.jniLibs/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>policyc</groupId>
      <artifactId>policyc-android</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- As late as can be, so that `mvn verify` does not wait for three cross builds. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>install</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>${project.basedir}/pack</executable>
              <arguments><argument>${policyc.jniLibs}</argument></arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <executions>
          <execution>
            <id>default-install</id>
            <phase>none</phase>
          </execution>
          <execution>
            <id>aar</id>
            <phase>install</phase>
            <goals><goal>install-file</goal></goals>
            <configuration>
              <file>${aar.folder}/policyc.aar</file>
              <sources>${aar.folder}/policyc-sources.jar</sources>
              <pomFile>${project.basedir}/published.pom</pomFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
