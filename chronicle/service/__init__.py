"""Every action and question, once. The command line, the DAGs and the pages all call these."""
