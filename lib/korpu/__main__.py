from korpu.commands.main import main

main()
