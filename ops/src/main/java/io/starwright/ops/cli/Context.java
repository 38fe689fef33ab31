package io.starwright.ops.cli;

/** What every command is made with. */
record Context(Terminal terminal, Host host) {}
