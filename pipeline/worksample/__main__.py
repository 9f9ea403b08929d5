from worksample.cli.app import main

main()
