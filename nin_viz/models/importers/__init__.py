"""Other frameworks' files and modules, as chains of our layers. An importer never guesses."""
