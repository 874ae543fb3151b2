<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>policyc</groupId>
    <artifactId>policyc-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>policyc</artifactId>
  <description>Runs compiled policyc policies. Carries the native library of the machine that built it.</description>

  <properties>
    <native.system>linux</native.system>
    <native.folder>${policyc.root}/target/release</native.folder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${native.folder}</directory>
        <targetPath>policyc/native/${native.system}-${os.arch}</targetPath>
        <includes>
          <include>libpolicyc_jni.so</include>
          <include>libpolicyc_jni.dylib</include>
          <include>policyc_jni.dll</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>cargo</executable>
              <commandlineArgs>rustc --quiet -p policyc-jni --crate-type cdylib --release</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../testing</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>mac</id>
      <activation><os><family>mac</family></os></activation>
      <properties><native.system>mac</native.system></properties>
    </profile>
    <profile>
      <id>windows</id>
      <activation><os><family>windows</family></os></activation>
      <properties><native.system>windows</native.system></properties>
    </profile>
  </profiles>
</project>
