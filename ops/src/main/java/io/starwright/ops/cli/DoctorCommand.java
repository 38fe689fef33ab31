package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.routes.doctor.Diagnosis;
import io.starwright.routes.doctor.Doctor;
import io.starwright.warehouse.overview.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;

@Command(
    description =
        "Try the project's connections, rights, mail server and disk space. Loads and sends"
            + " nothing.")
final class DoctorCommand extends ProjectCommand {
  DoctorCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return false;
  }

  @Override
  int call(Project project) {
    List<Diagnosis> faults = new ArrayList<>();
    new Doctor(
            project,
            diagnosis -> {
              terminal.print(
                  String.format(
                      Locale.ROOT,
                      "%-9s%s: %s",
                      diagnosis.verdict().name().toLowerCase(Locale.ROOT),
                      diagnosis.subject(),
                      diagnosis.finding()));
              if (diagnosis.verdict() == Diagnosis.Verdict.FAULT) {
                faults.add(diagnosis);
              }
            })
        .examine();
    terminal.print(
        faults.isEmpty()
            ? "\nNo fault was found."
            : "\nFound " + Words.counted(faults.size(), "fault") + ".");
    return faults.isEmpty() ? Cli.DONE : Cli.FAILED;
  }
}
