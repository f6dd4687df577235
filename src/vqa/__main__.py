from vqa.cli.main import main

main()
