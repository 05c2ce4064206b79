from prviz.cli.main import main

raise SystemExit(main())
