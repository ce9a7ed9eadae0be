from relaycore.cli import main

main()
