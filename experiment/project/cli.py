"""The `tagseed` program."""

import atexit
import gc
import os
import sys

USAGE = """\
usage: tagseed COMMAND [options]

Run tag seeding studies.

  demo            Set up an example study and serve it
  serve           Serve the admin and the participants' pages
  worker          Run background jobs

  import_dataset  Import a tag log, or download a public release
  import_usage    Add an event log to a data set
  install_wordnet Install WordNet, for word categories, synonyms and spelling
  freeze          Make a snapshot with the tagging and usage since the import
  efficiency      Measure a data set's entropies and efficiency
  health          Say whether a data set's tagging is decaying
  garden          List proposals to weed and merge tags and items
  words           Report tags by WordNet category, and vote against sum
  check_relevance Compare relevance scores with people's judgements
  seed_tags       Show the tags that a strategy would seed
  create_study    Create a study, and enrol and assign its people
  invite          Send a study's invitations, or a reminder
  simulate        Run a study with simulated participants
  plan            Estimate how many invitations tell the arms apart
  report          Analyse a study
  persistence     Measure a published study's lasting effect
  export          Write a study's data, with a codebook
  evaluate        Measure how well tag recommenders do on a data set
  network         Measure the network of tags and list items that look like spam
  habits          Measure tag reuse, posts per item and whether order matters

  backup          Write everything stored to one file
  restore         Restore a backup, on any database and storage
  changepassword  Set a researcher's password

`tagseed COMMAND --help` describes one; `tagseed help` lists Django's commands too.
"""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE, end="")
        return

    # Searching the libraries' objects for garbage, as they load and at exit, is a fifth of a
    # small command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ["DJANGO_SETTINGS_MODULE"] = "experiment.project.settings"
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    from experiment.project.logs import log_everything

    log_everything()
    try:
        import experiment.project.settings  # noqa: F401  (Django would hide a bad setting)

        execute_from_command_line(["tagseed", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except BrokenPipeError:  # as when piped into `head`
        os._exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
