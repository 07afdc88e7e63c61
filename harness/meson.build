lab_data = get_option('prefix') / 'share/oxlab'
