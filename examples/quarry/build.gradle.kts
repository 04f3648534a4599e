plugins {
    application
}

repositories {
    mavenCentral()
    mavenLocal { content { includeGroup("dev.worldstore") } }
}

dependencies {
    implementation("dev.worldstore:worldstore:2.0.0")
    runtimeOnly("org.slf4j:slf4j-simple:2.0.20")
    testImplementation("org.junit.jupiter:junit-jupiter:5.14.5")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

application {
    mainClass = "quarry.Main"
}

tasks.named<JavaExec>("run") {
    standardInput = System.`in`
}

tasks.test {
    useJUnitPlatform()
    testLogging.setExceptionFormat("full")
    inputs.files("src/test/saves")
    for (name in listOf("freeze", "worldstore.fixtures.accept")) {
        System.getProperty(name)?.let { systemProperty(name, it) }
    }
}
