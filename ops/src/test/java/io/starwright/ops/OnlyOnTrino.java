package io.starwright.ops;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Keeps some tests to the one run of the build that has a Trino. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@OnTrino
@EnabledIfSystemProperty(named = "warehouse", matches = "trino")
@interface OnlyOnTrino {}
