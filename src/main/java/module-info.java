// The save system that a Java game embeds. Start at {@link dev.worldstore.Saves}.
//
// A modular game opens the packages of its JSON records to {@code
// com.fasterxml.jackson.databind}.
//
// It is open because Jackson and jOOQ reach some of its own classes by reflection.
open module dev.worldstore {
  exports dev.worldstore;
  exports dev.worldstore.diff;
  exports dev.worldstore.importer;
  exports dev.worldstore.testkit;

  requires transitive java.sql;
  requires transitive org.jspecify;
  requires transitive com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.datatype.jdk8;
  requires com.fasterxml.jackson.datatype.jsr310;
  requires com.github.luben.zstd_jni;
  requires com.zaxxer.hikari;
  requires flyway.core;
  requires jdk.unsupported; // To load a class that has no constructor without parameters.
  requires org.jooq;
  requires org.slf4j;
  requires org.xerial.sqlitejdbc;

  // Only for PostgreSQL, an archive in S3, the import of Minecraft worlds, Micrometer, and the test
  // kit.
  requires static org.postgresql.jdbc;
  requires static software.amazon.awssdk.awscore;
  requires static software.amazon.awssdk.core;
  requires static software.amazon.awssdk.http;
  requires static software.amazon.awssdk.http.urlconnection;
  requires static software.amazon.awssdk.regions;
  requires static software.amazon.awssdk.services.s3;
  requires static software.amazon.awssdk.utils;
  requires static net.kyori.adventure.nbt;
  requires static org.lz4.java;
  requires static micrometer.core;
  requires static org.junit.jupiter.api;
}
