package io.starwright.config.model;

import java.util.List;

/** The SMTP server and the people who are told about loads. */
public record MailSettings(String host, int port, String from, List<String> to) {}
