<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.worldstore</groupId>
  <artifactId>worldstore</artifactId>
  <version>2.0.0</version>

  <name>worldstore</name>
  <description>The save system a Java game embeds: one SQLite file behind a bounded write-behind queue.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>

    <aws.version>2.59.7</aws.version>
    <flyway.version>13.13.0</flyway.version>
    <jooq.version>3.19.40</jooq.version>
    <micrometer.version>1.18.0</micrometer.version>
    <slf4j.version>2.0.20</slf4j.version>
    <sqlite.version>3.54.1.0</sqlite.version>

    <!-- The command line and the lab. They are compiled with the library, and packed apart. -->
    <tools.cli>dev/worldstore/cli/**</tools.cli>
    <tools.lab>dev/worldstore/lab/**</tools.lab>

    <!-- These tests run in .ci/stages/slow, so that a build stays short. -->
    <excludedGroups>slow</excludedGroups>
    <codegen.url>jdbc:sqlite:${project.build.directory}/codegen.db</codegen.url>
    <!-- Named one by one, so that a newer JDK's new warnings do not fail the build. -->
    <lint.javac>-Xlint:cast,deprecation,divzero,empty,fallthrough,finally,overrides,rawtypes,removal,static,unchecked</lint.javac>
    <lint.errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-sources/.*</lint.errorprone>
    <lint.main>-Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:ExcludedFieldAnnotations=picocli.CommandLine.*</lint.main>
    <lint.test>-Xep:NullAway:OFF -XepOpt:NullAway:OnlyNullMarked=true</lint.test>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.23.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>${sqlite.version}</version>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <version>7.1.0</version>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
      <version>1.6.0-1</version>
    </dependency>
    <dependency>
      <groupId>org.jooq</groupId>
      <artifactId>jooq</artifactId>
      <version>${jooq.version}</version>
    </dependency>
    <dependency>
      <!-- jOOQ's classes carry its annotations, and javac warns if it cannot find them. -->
      <groupId>jakarta.xml.bind</groupId>
      <artifactId>jakarta.xml.bind-api</artifactId>
      <version>4.0.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-core</artifactId>
      <version>${flyway.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jdk8</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jsr310</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>${slf4j.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>

    <!-- The command line and the importers. A game gets none of these. -->
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
      <version>0.10.2</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.1.0</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>net.kyori</groupId>
      <artifactId>adventure-nbt</artifactId>
      <version>4.17.0</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>at.yawk.lz4</groupId>
      <artifactId>lz4-java</artifactId>
      <version>1.14.1</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>${slf4j.version}</version>
      <optional>true</optional>
      <scope>runtime</scope>
    </dependency>

    <!-- The PostgreSQL backend. -->
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.15</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <!-- The driver's classes carry its annotations, and javac warns if it cannot find them. -->
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>3.55.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-database-postgresql</artifactId>
      <version>${flyway.version}</version>
      <optional>true</optional>
    </dependency>

    <!-- WorldMetrics. -->
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <version>${micrometer.version}</version>
      <optional>true</optional>
    </dependency>

    <!-- An archive in S3, through the JDK's own HTTP client. -->
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>s3</artifactId>
      <version>${aws.version}</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>apache-client</artifactId>
        </exclusion>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>apache5-client</artifactId>
        </exclusion>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>netty-nio-client</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>url-connection-client</artifactId>
      <version>${aws.version}</version>
      <optional>true</optional>
    </dependency>

    <!-- The test kit. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <optional>true</optional>
    </dependency>

    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <version>${micrometer.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- Not under db/migration, where a host's own Flyway would find them. -->
      <resource>
        <directory>migrations</directory>
        <targetPath>worldstore-migrations</targetPath>
        <includes>
          <include>*.sql</include>
        </includes>
      </resource>
      <resource>
        <directory>migrations/postgresql</directory>
        <targetPath>worldstore-postgresql-migrations</targetPath>
        <includes>
          <include>*.sql</include>
        </includes>
      </resource>
    </resources>

    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <id>forget-old-migrations</id>
            <phase>initialize</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.directory}</directory>
                  <includes>
                    <include>codegen.db*</include>
                    <include>classes/worldstore-*migrations/*</include>
                  </includes>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>

      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>

      <!-- The migrations make an empty database, and jOOQ generates its classes from that. -->
      <plugin>
        <groupId>org.flywaydb</groupId>
        <artifactId>flyway-maven-plugin</artifactId>
        <version>${flyway.version}</version>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>migrate</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <url>${codegen.url}</url>
          <locations>
            <location>filesystem:${project.build.outputDirectory}/worldstore-migrations</location>
          </locations>
          <failOnMissingLocations>true</failOnMissingLocations>
          <validateMigrationNaming>true</validateMigrationNaming>
          <placeholderReplacement>false</placeholderReplacement>
        </configuration>
      </plugin>

      <plugin>
        <groupId>org.jooq</groupId>
        <artifactId>jooq-codegen-maven</artifactId>
        <version>${jooq.version}</version>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <logging>WARN</logging>
          <jdbc>
            <driver>org.sqlite.JDBC</driver>
            <url>${codegen.url}</url>
          </jdbc>
          <generator>
            <database>
              <excludes>flyway_schema_history|sqlite_.*</excludes>
              <!-- jOOQ has no switch for views. -->
              <excludeSql>SELECT name FROM sqlite_schema WHERE type = 'view'</excludeSql>
              <!-- SQLite's numbers have 64 bits; jOOQ would silently cut them to 32. -->
              <forcedTypes>
                <forcedType>
                  <name>BIGINT</name>
                  <includeTypes>(?i:INTEGER)</includeTypes>
                </forcedType>
                <forcedType>
                  <name>DOUBLE</name>
                  <includeTypes>(?i:REAL)</includeTypes>
                </forcedType>
              </forcedTypes>
            </database>
            <target>
              <packageName>dev.worldstore.internal.jdbc.generated</packageName>
              <directory>${project.build.directory}/generated-sources/jooq</directory>
            </target>
          </generator>
        </configuration>
      </plugin>

      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <compilerArgs>
            <!-- Otherwise each + of strings makes classes at its first use, often during a tick. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
          <!-- The tests run on the class path. -->
          <useModulePath>false</useModulePath>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <useModulePath>true</useModulePath>
              <!-- What only the command line and the lab use, and module-info.java leaves out. -->
              <compilerArgs combine.children="append">
                <arg>--add-modules=java.desktop,jdk.httpserver</arg>
                <arg>--add-reads=dev.worldstore=ALL-UNNAMED,java.desktop,jdk.httpserver</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>

      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <!-- The tests are short, so the optimizing compiler would cost more than it saves. -->
          <argLine>--enable-native-access=ALL-UNNAMED -Xmx2g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <!-- One more than two cores, since tests also wait for syncs and timers. -->
          <forkCount>3</forkCount>
          <useModulePath>false</useModulePath>
          <!-- Child JVMs take their class path from this one's. -->
          <useManifestOnlyJar>false</useManifestOnlyJar>
          <!-- In an ASCII locale a JVM cannot name the folders that some tests use. -->
          <environmentVariables>
            <LC_ALL>C.UTF-8</LC_ALL>
          </environmentVariables>
        </configuration>
      </plugin>

      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <manifest>
              <addDefaultEntries>false</addDefaultEntries>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
        <executions>
          <execution>
            <id>default-jar</id>
            <configuration>
              <excludes>
                <exclude>${tools.cli}</exclude>
                <exclude>${tools.lab}</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>tools</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>tools</classifier>
              <archive>
                <addMavenDescriptor>false</addMavenDescriptor>
              </archive>
              <includes>
                <include>${tools.cli}</include>
                <include>${tools.lab}</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>

      <!-- The program: the library, the tools and all their dependencies in one jar. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <id>cli</id>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/worldstore-cli.jar</outputFile>
              <extraJars>
                <extraJar>${project.build.directory}/${project.build.finalName}-tools.jar</extraJar>
              </extraJars>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <exclude>io.micrometer:*</exclude>
                  <exclude>org.hdrhistogram:*</exclude>
                  <exclude>org.junit.*:*</exclude>
                  <exclude>org.opentest4j:*</exclude>
                  <exclude>org.apiguardian:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/README.txt</exclude>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>dev/worldstore/testkit/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.worldstore.cli.Main</mainClass>
                  <manifestEntries>
                    <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                    <Multi-Release>true</Multi-Release>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>

      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.4</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- -Dquick builds only the jars, for bin/worldstore. It has its own folder, so that a later
         full build does not take its unchecked classes as up to date. -->
    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <maven.test.skip>true</maven.test.skip>
      </properties>
      <build>
        <directory>${project.basedir}/target/quick</directory>
      </build>
    </profile>

    <!-- Spotless refuses the pinned google-java-format on JDK 25, and another release may format
         differently. The older JDKs, and so CI, check the format. -->
    <profile>
      <id>jdk25</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <spotless.check.skip>true</spotless.check.skip>
      </properties>
    </profile>

    <profile>
      <id>full</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <lineEndings>UNIX</lineEndings>
              <java>
                <includes>
                  <include>src/**/*.java</include>
                  <include>benchmarks/src/**/*.java</include>
                  <include>integrations/*/src/**/*.java</include>
                  <include>examples/**/*.java</include>
                  <include>.mvn/*.java</include>
                </includes>
                <googleJavaFormat>
                  <version>1.28.0</version>
                </googleJavaFormat>
              </java>
            </configuration>
          </plugin>

          <!-- .mvn/jvm.config opens javac to Error Prone. -->
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs>
                <arg>-XDstringConcat=inline</arg>
                <arg>-Werror</arg>
                <arg>${lint.javac}</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${lint.errorprone} ${lint.main}</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${lint.errorprone} ${lint.test}</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>

          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <excludes>
                <exclude>${tools.cli}</exclude>
                <exclude>${tools.lab}</exclude>
              </excludes>
            </configuration>
          </plugin>

          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <excludePackageNames>dev.worldstore.internal:dev.worldstore.internal.*:dev.worldstore.cli:dev.worldstore.cli.*:dev.worldstore.lab:dev.worldstore.lab.*</excludePackageNames>
              <doclint>all,-missing</doclint>
              <detectOfflineLinks>false</detectOfflineLinks>
              <notimestamp>true</notimestamp>
              <quiet>true</quiet>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
